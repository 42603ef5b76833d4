"""Rebuilds the synthetic cohorts: python -m sample_data.generate

Each outcome's formula is the planted truth. README.md in this folder tabulates it.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from sample_data.simulate import Simulator


def suspected_pe(rows: int = 758, seed: int = 1) -> pd.DataFrame:
    draw = Simulator(rows, seed)
    draw.normal("Age (years)", 54, 16, within=(18, 95), ageing=0.8)
    draw.category("Sex", {"female": 0.68, "male": 0.32})
    draw.skewed("BMI (kg/m²)", 30, 0.22, 1, metabolic=0.7)
    draw.category("Smoking", {"never": 0.52, "former": 0.29, "current": 0.19})
    pulse = draw.normal("Heart rate (/min)", 96, 18, distress=0.6)
    draw.normal("Respiratory rate (/min)", 21, 4, distress=0.7)
    draw.normal("Systolic pressure (mmHg)", 134, 21, ageing=0.35, metabolic=0.25)
    oxygen = draw.normal("Oxygen saturation (%)", 94, 3, within=(80, 100), distress=-0.5)
    d_dimer = draw.skewed("D-dimer (ng/mL)", 780, 0.8, clotting=0.4, ageing=0.3)
    past_pe = draw.flag("Previous PE", 0.13, clotting=0.6)
    past_dvt = draw.flag("Previous DVT", 0.12, clotting=0.6)
    steroids = draw.flag("Long-term prednisone", 0.18, distress=0.2)
    draw.flag("Cancer", 0.12, ageing=0.35)
    draw.flag("Hypertension", 0.5, ageing=0.5, metabolic=0.4)
    draw.flag("Diabetes", 0.25, ageing=0.25, metabolic=0.6)
    draw.flag("Inhaled corticosteroid", 0.55)
    draw.flag("Atrial fibrillation", 97 / 758, ageing=0.55)
    draw.flag("Emergency visit in past year", 130 / 758, distress=0.2)
    draw.flag("Coronary or peripheral artery disease", 178 / 758, ageing=0.5, metabolic=0.3)
    draw.flag("Oral contraceptive", 0.025, ageing=-0.7)
    draw.flag("Recent surgery or fracture", 0.02)
    draw.flag("Haemoptysis", 0.015)
    odds = 1.1 * d_dimer + 1.7 * past_pe + 1.2 * past_dvt + 1.1 * steroids
    draw.outcome("PE", odds + 0.55 * pulse - 0.55 * oxygen, round(rows * 145 / 758))
    frame = draw.frame
    frame.loc[(frame["Sex"] == "male") | (frame["Age (years)"] > 50), "Oral contraceptive"] = "no"
    draw.lose({"D-dimer (ng/mL)": 0.07, "BMI (kg/m²)": 0.05, "Smoking": 0.04})
    return frame


def pe_severity(rows: int = 142, seed: int = 2) -> pd.DataFrame:
    draw = Simulator(rows, seed)
    draw.normal("Age (years)", 66, 13, within=(20, 95), ageing=0.8)
    draw.category("Sex", {"female": 0.48, "male": 0.52})
    draw.flag("Dyspnoea", 0.72, strain=0.3)
    draw.flag("Chest pain", 0.28)
    draw.flag("Haemoptysis", 0.09)
    syncope = draw.flag("Syncope", 0.25, strain=0.3)
    draw.flag("Hypertension", 0.42, ageing=0.5)
    draw.flag("Diabetes", 0.17, ageing=0.3)
    draw.flag("Chronic lung disease", 0.15, ageing=0.3)
    draw.flag("Recent surgery", 0.2)
    tumour = draw.flag("History of tumour", 0.25, ageing=0.2)
    pressure = draw.normal("Systolic pressure (mmHg)", 116, 22, strain=-0.3, vascular=0.7)
    draw.normal("Diastolic pressure (mmHg)", 72, 13, strain=-0.2, vascular=0.7)
    draw.normal("Heart rate (/min)", 95, 19, strain=0.5)
    draw.normal("Respiratory rate (/min)", 22, 4, strain=0.5)
    draw.normal("Temperature (°C)", 36.9, 0.5, 1, inflammation=0.5)
    draw.skewed("White cells (10⁹/L)", 9, 0.35, 1, inflammation=0.7)
    draw.normal("Haemoglobin (g/L)", 124, 19, ageing=-0.25)
    d_dimer = draw.skewed("D-dimer (mg/L)", 5.5, 0.8, 2, strain=0.3)
    draw.skewed("Platelets (10⁹/L)", 205, 0.33, inflammation=0.25)
    albumin = draw.normal("Albumin (g/L)", 35, 5, 1, inflammation=-0.4, ageing=-0.25)
    draw.skewed("Creatinine (µmol/L)", 76, 0.3, kidney=0.75, ageing=0.3)
    draw.skewed("Urea (mmol/L)", 6, 0.4, 1, kidney=0.75, ageing=0.3)
    draw.skewed("ALT (U/L)", 28, 0.65, liver=0.85)
    draw.skewed("AST (U/L)", 32, 0.6, liver=0.85)
    draw.skewed("Troponin I (ng/mL)", 0.07, 1.1, 3, strain=0.6)
    draw.skewed("NT-proBNP (pg/mL)", 900, 1.1, strain=0.6, ageing=0.3)
    draw.skewed("C-reactive protein (mg/L)", 24, 0.9, 1, inflammation=0.75)
    draw.normal("Fibrinogen (g/L)", 3.9, 1.0, 1, inflammation=0.55)
    odds = -2.2 * pressure + 2.6 * syncope + 2.2 * tumour + 1.3 * d_dimer - 1.3 * albumin
    draw.outcome("High-risk PE", odds, round(rows * 69 / 142))
    draw.lose({"Troponin I (ng/mL)": 0.06, "NT-proBNP (pg/mL)": 0.1, "Albumin (g/L)": 0.02})
    return draw.frame


def coronary_disease(rows: int = 443, seed: int = 3) -> pd.DataFrame:
    draw = Simulator(rows, seed)
    age = draw.normal("Age (years)", 62, 10.5, ageing=0.8)
    draw.category("Marital status", {"single": 0.04, "married": 0.89, "divorced": 0.07})
    sex = draw.category("Sex", {"female": 0.42, "male": 0.58}, build=0.9)
    draw.normal("Weight (kg)", 65.8, 10.8, 1, build=0.6, metabolic=0.4)
    draw.normal("Height (cm)", 164.7, 7.9, build=0.8)
    draw.normal("Systolic pressure (mmHg)", 133.6, 17.8, vascular=0.75, ageing=0.25)
    draw.normal("Diastolic pressure (mmHg)", 78.2, 12.2, vascular=0.75)
    draw.normal("Heart rate (/min)", 74, 12.8)
    hypertension = draw.flag("Hypertension", 0.58, vascular=0.5, ageing=0.3)
    draw.flag("Hyperlipidaemia", 0.24, lipids=0.6)
    diabetes = draw.flag("Diabetes", 0.22, metabolic=0.75)
    draw.flag("Renal failure", 0.04, kidney=0.8)
    draw.flag("Mental illness", 0.03)
    draw.flag("Vascular disease", 0.12, ageing=0.4)
    draw.flag("Lung disease", 0.08, ageing=0.3)
    smoker = draw.flag("Smoker", 0.32, build=0.45, habits=0.6)
    draw.flag("Drinks alcohol", 0.24, build=0.45, habits=0.6)
    draw.normal("Haemoglobin (g/L)", 137, 16.2, build=0.55, ageing=-0.2)
    draw.skewed("White cells (10⁹/L)", 6.3, 0.24, 1, habits=0.2)
    draw.normal("Platelets (10⁹/L)", 204, 57)
    draw.normal("Sodium (mmol/L)", 141, 2.2)
    draw.normal("Potassium (mmol/L)", 4.0, 0.33, 1, kidney=0.25)
    draw.normal("Calcium (mmol/L)", 2.31, 0.12, 2)
    draw.skewed("Glucose (mmol/L)", 5.5, 0.22, 1, metabolic=0.7)
    draw.skewed("Creatinine (µmol/L)", 65, 0.25, kidney=0.85, build=0.35)
    draw.normal("eGFR (mL/min/1.73 m²)", 105, 24, kidney=-0.85, ageing=-0.35)
    draw.skewed("Urea (mmol/L)", 5.5, 0.28, 1, kidney=0.6)
    draw.skewed("BNP (pg/mL)", 55, 1.2, ageing=0.35, pump=-0.5)
    draw.normal("Total cholesterol (mmol/L)", 4.25, 1.0, 2, lipids=0.9)
    draw.skewed("Triglycerides (mmol/L)", 1.42, 0.5, 2, lipids=0.3, metabolic=0.4)
    hdl = draw.normal("HDL cholesterol (mmol/L)", 1.2, 0.26, 2, metabolic=-0.3, build=-0.2)
    ldl = draw.normal("LDL cholesterol (mmol/L)", 2.4, 0.7, 2, lipids=0.85)
    draw.skewed("TSH (mIU/L)", 2.0, 0.55, 2)
    draw.normal("Ejection fraction (%)", 64, 8, within=(25, 80), pump=0.8)
    odds = 1.0 * age + 0.9 * ldl - 0.7 * hdl + 1.4 * diabetes + 1.3 * smoker + 1.0 * hypertension
    draw.outcome("Coronary disease", odds + 0.9 * (sex == "male"), round(rows * 219 / 443))
    draw.lose({"BNP (pg/mL)": 0.12, "TSH (mIU/L)": 0.08, "Ejection fraction (%)": 0.05})
    return draw.frame


def hospital_admissions(rows: int = 46_639, seed: int = 4) -> pd.DataFrame:
    draw = Simulator(rows, seed)
    age = draw.normal("Age (years)", 65.5, 17.5, within=(18, 103), ageing=0.8)
    sex = draw.category("Sex", {"female": 0.48, "male": 0.52})
    bmi = draw.skewed("BMI (kg/m²)", 26.3, 0.19, 1, metabolic=0.7)
    past_pe = draw.flag("Past PE", 0.0268, clotting=0.55)
    past_dvt = draw.flag("Past DVT", 0.025, clotting=0.55)
    pneumonia = draw.flag("Past pneumonia", 0.045, lungs=0.5, clotting=0.25, ageing=0.2)
    copd = draw.flag("COPD", 0.06, lungs=0.7, ageing=0.3)
    draw.flag("Asthma", 0.035, lungs=0.5)
    draw.flag("Pulmonary hypertension", 0.022, lungs=0.35, heart=0.35)
    draw.flag("Ischaemic heart disease", 0.2, heart=0.6, ageing=0.4)
    draw.flag("Heart failure", 0.08, heart=0.7, ageing=0.35)
    draw.flag("Atrial fibrillation", 0.11, heart=0.55, ageing=0.45)
    draw.flag("Hypertension", 0.3, ageing=0.5, metabolic=0.4)
    draw.flag("Past stroke", 0.06, ageing=0.4, heart=0.25)
    draw.flag("Kidney disease", 0.07, ageing=0.35, metabolic=0.3)
    draw.flag("Mental disorder", 0.05)
    draw.flag("Coagulopathy", 0.022, clotting=0.35)
    draw.flag("Anticoagulants", 0.065, clotting=0.4, heart=0.5)
    odds = 4.1 * past_pe + 0.9 * past_dvt + 0.8 * pneumonia + 0.7 * copd
    odds = odds + 0.25 * age + 0.1 * bmi + 0.35 * np.equal(sex, "female")
    draw.outcome("PE", odds, round(rows * 1942 / 46_639))
    return draw.frame


def lung_survival(rows: int = 900, seed: int = 5) -> pd.DataFrame:
    draw = Simulator(rows, seed)
    age = draw.normal("Age (years)", 67, 10, within=(35, 92), ageing=0.8)
    draw.category("Sex", {"female": 0.45, "male": 0.55}, build=0.8)
    draw.category("Smoking", {"never": 0.14, "former": 0.5, "current": 0.36}, lungs=0.5)
    draw.category("Histology", {"adenocarcinoma": 0.56, "large cell": 0.1, "squamous": 0.34})
    stage = draw.category("Stage", {"I": 0.32, "II": 0.2, "III": 0.26, "IV": 0.22}, burden=0.7)
    draw.skewed("Tumour size (cm)", 3.6, 0.45, 1, burden=0.55)
    ecog = draw.category("ECOG status", {"0": 0.38, "1": 0.4, "2": 0.16, "3": 0.06}, frailty=0.6)
    weight_loss = draw.flag("Weight loss", 0.3, frailty=0.4, burden=0.3)
    egfr = draw.flag("EGFR mutation", 0.18, lungs=-0.4)
    draw.flag("COPD", 0.33, lungs=0.7, ageing=0.2)
    draw.flag("Diabetes", 0.17, ageing=0.3)
    draw.flag("Heart disease", 0.24, ageing=0.45)
    draw.skewed("BMI (kg/m²)", 25.5, 0.16, 1, frailty=-0.25)
    draw.normal("FEV1 (% predicted)", 78, 18, lungs=-0.7)
    albumin = draw.normal("Albumin (g/L)", 39, 4.5, frailty=-0.4, inflammation=-0.4)
    draw.normal("Haemoglobin (g/L)", 131, 16, build=0.45, frailty=-0.3)
    ldh = draw.skewed("LDH (U/L)", 225, 0.3, burden=0.3)
    draw.skewed("C-reactive protein (mg/L)", 9, 1.0, 1, inflammation=0.75)
    draw.skewed("Platelets (10⁹/L)", 275, 0.28, inflammation=0.4)
    draw.normal("Calcium (mmol/L)", 2.36, 0.12, 2)
    hazard = 0.55 * (stage == "II") + 1.2 * (stage == "III") + 2.0 * (stage == "IV")
    hazard = hazard + 0.35 * ecog.astype(int) + 0.55 * weight_loss - 0.7 * egfr
    hazard = hazard + 0.3 * age + 0.35 * ldh - 0.3 * albumin
    draw.survival("Follow-up (months)", "Died", hazard, median=32, shape=1.2, follow_up=(18, 144))
    draw.lose({"LDH (U/L)": 0.06, "FEV1 (% predicted)": 0.1, "Albumin (g/L)": 0.03})
    return draw.frame


COHORTS = {
    "synthetic_suspected_pe.csv": suspected_pe,
    "synthetic_pe_severity.csv": pe_severity,
    "synthetic_coronary_disease.csv": coronary_disease,
    "synthetic_hospital_admissions.csv": hospital_admissions,
    "synthetic_lung_survival.csv": lung_survival,
}


def as_csv(frame: pd.DataFrame) -> bytes:
    return frame.to_csv(index=False, float_format="%g", lineterminator="\n").encode()


if __name__ == "__main__":
    for name, make in COHORTS.items():
        Path(__file__).with_name(name).write_bytes(as_csv(make()))
